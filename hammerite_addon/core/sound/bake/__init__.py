"""From a graph to the tables that the query reads.

air → voxels → probes → lines → radiosity → weather, pairs and reverb. ``baker`` runs each step when it is first needed.
"""
