import re
import traceback

import pytest

import typedtensor as tt
from declarations import ROOT


@pytest.mark.parametrize("page", ["runtime-checks.md", "from-jaxtyping.md"])
def test_each_example_raises_what_the_page_shows(page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    examples = re.findall(r"(?s)```python\n(.*?)```\n\n```\n(.*?)```", text)
    assert len(examples) == text.count("```python") > 0
    names = {"__name__": "example"}
    for code, shown in examples:
        with pytest.raises(tt.TensorTypeError) as caught:
            exec(code, names)
        assert "".join(traceback.format_exception_only(caught.value)) == shown
