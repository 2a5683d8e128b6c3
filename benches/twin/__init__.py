"""The networks in PyTorch: an oracle for Triad's, and the speed to beat."""
