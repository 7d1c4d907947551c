# It runs the typedtensor of the active environment, which also has the packages that the code imports.
- id: typedtensor
  name: typedtensor check
  description: Finds mistakes in tensor code, without running it
  entry: typedtensor check
  language: system
  types_or: [python, jupyter]
  # An edit to one file can break another, so all are checked. The cache keeps that quick.
  pass_filenames: false
