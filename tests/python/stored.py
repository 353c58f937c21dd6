from python_steps.encoders.vectors import stored_vectors


def vectors_of(shelf, key):
    """[tokens, dimensions] as float32."""
    return stored_vectors(shelf, [key]).packed().float().numpy()
