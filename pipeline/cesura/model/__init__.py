"""Using a trained model. Nothing here imports TensorFlow or pandas, so that a command starts at once."""
