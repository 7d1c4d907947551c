from parity.spec import spec

spec(
    *("sparse_coo_tensor", "to_sparse", "to_dense", "indices", "values", "coalesce"),
    *("is_coalesced", "_nnz", "sparse_dim", "dense_dim", "hspmm"),
    tested_in="ops/sparse/test_sparse.py",
)
spec(
    *("quantize_per_tensor", "quantize_per_channel", "from_int_repr", "dequantize", "int_repr"),
    *("q_is_per_channel", "q_scale", "q_zero_point", "q_per_channel_scales"),
    *("q_per_channel_zero_points", "q_per_channel_axis"),
    tested_in="ops/sparse/test_quantized.py",
)
