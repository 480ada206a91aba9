"""What harnesses call to train and evaluate language models."""
