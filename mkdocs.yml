site_name: typedtensor
theme: readthedocs
validation:
  anchors: warn
