"""Every system of Goli et al. and Wu et al. as a named recipe, and their comparison on the same labels."""
