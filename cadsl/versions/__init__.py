"""From a name or a pin to the rules that it stands for."""
