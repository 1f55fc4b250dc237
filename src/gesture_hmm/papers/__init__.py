"""The methods of the two papers, as published. docs/methods.md lists what they leave open."""
