from parity.spec import spec

spec("cuda", "pin_memory", tested_in="cuda/test_memory.py")
