"""The live lab's computations."""
