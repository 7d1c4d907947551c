"""What registering a hook gives."""

from typedtensor.nn._hooks import Hook

RemovableHandle = Hook
