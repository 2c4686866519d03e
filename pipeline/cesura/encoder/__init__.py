"""Fine-tuning, distilling and exporting the pretrained encoders."""
