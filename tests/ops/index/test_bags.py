"""The names and the errors of `embedding_bag`. The parity tests have its values."""

import pytest

import typedtensor as tt
from typedtensor.nn import functional as F

TABLE = tt.ones(4, 3, names=("word", "feature"))
WORDS = tt.tensor([0, 3, 1])


def test_the_result_has_the_names_of_the_bags_and_the_columns():
    assert F.embedding_bag(WORDS[None].rename(("text", "at")), TABLE).names == ("text", "feature")
    offsets = tt.tensor([0, 2], names=("text",))
    assert F.embedding_bag(WORDS, TABLE, offsets).names == ("text", "feature")


@pytest.mark.parametrize("mode", ["sum", "max"])
@pytest.mark.parametrize(
    ("words", "offsets", "error", "message"),
    [
        (WORDS + 1, [0], IndexError, "index 4 is out of range"),
        (WORDS - 1, [0], IndexError, "index -1 is out of range"),
        (WORDS, [1], ValueError, "must start at 0"),
        (WORDS, [0, 4], ValueError, "from 0 to 3, not 4"),
        (WORDS, [0, 2, 1], ValueError, "must not decrease"),
        (WORDS[None], [0], tt.ShapeError, "a vector with 'offsets'"),
    ],
)
def test_mistakes(words, offsets, error, message, mode):
    with pytest.raises(error, match=message):
        F.embedding_bag(words, TABLE, tt.tensor(offsets), mode=mode)


def test_a_pretrained_table_is_shared_and_frozen():
    layer = tt.nn.EmbeddingBag.from_pretrained(TABLE, mode="sum", padding_idx=3)
    assert layer.weight.data_ptr() == TABLE.data_ptr() and not layer.weight.requires_grad
    assert layer(WORDS[None]).tolist() == [[2, 2, 2]]
