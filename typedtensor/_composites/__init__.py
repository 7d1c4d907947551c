"""The bodies of the operations that are declared as `Python()`.

The dispatcher imports a module here when one of its operations is first called. The arguments have
passed the declaration's rule by then. docs/contributing.md says what a body may take and do.
"""
