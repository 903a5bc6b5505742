"""The optional model, SAM 2.1 Hiera-Tiny. PyTorch is imported only once the model is used."""
