//! The annotation that ties a function of `asheron-physics` to the retail client.
