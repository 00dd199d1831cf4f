# The scriptella program.
