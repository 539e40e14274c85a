"""ARE-Net in PyTorch, and its export to ONNX."""
