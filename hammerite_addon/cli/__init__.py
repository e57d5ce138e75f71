"""The command line, in Blender and from the pip package."""
