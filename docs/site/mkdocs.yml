site_name: typedtensor
theme: readthedocs
validation:
  anchors: warn
docs_dir: ..
site_dir: ../../build/manual
exclude_docs: site/
