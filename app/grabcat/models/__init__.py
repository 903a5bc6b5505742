"""The pretrained networks. Their runtime is imported only once one of them is used."""
