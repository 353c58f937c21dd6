"""The facts from which `models/setup/forecast/` tells what a build will cost."""
