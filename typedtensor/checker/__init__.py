"""The static checker. `project.Project` is its entry point, and docs/checker.md has its design."""
