"""The distribution families and their maximum-likelihood fits."""
