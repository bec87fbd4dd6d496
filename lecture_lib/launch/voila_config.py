"""Voilà's defaults in this environment. The wheel installs this file as etc/jupyter/voila.py."""

# Voilà serves every allowlisted file to anyone, even under `voila --token`, and by default that is
# each picture below its root. A voila.json or a command-line option overrides this.
c.VoilaConfiguration.file_allowlist = []  # type: ignore[name-defined]  # noqa: F821
