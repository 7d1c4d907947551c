site_name: typedtensor
theme: readthedocs
validation:
  anchors: warn
  omitted_files: warn
docs_dir: ..
site_dir: ../../build/manual
exclude_docs: site/
not_in_nav: reference/
nav:
  - index.md
  - installing.md
  - Check your code:
      - static-checks.md
      - checking-pytorch.md
      - editors.md
      - mypy.md
  - Annotate it:
      - tutorial.md
      - types.md
      - runtime-checks.md
      - from-jaxtyping.md
  - Run it:
      - running-pytorch.md
      - differences.md
      - missing-names.md
      - tensors.md
      - indexing.md
      - autograd.md
      - mixed-dtypes.md
      - debugging.md
      - random.md
      - distributions.md
      - nn.md
      - optim.md
      - data.md
      - files.md
      - linalg.md
      - fft-and-special.md
      - sparse.md
      - compile.md
      - fuse.md
      - cuda.md
      - distributed.md
      - ecosystem.md
  - Extend it:
      - contributing.md
      - checker.md
  - Reference:
      - reference/index/index.md
      - accuracy.md
      - benchmarks.md
      - checker-benchmarks.md
