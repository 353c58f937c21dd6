models:
  - name: pages_to_cluster
    description: One row per page that needs a cluster. Those with `is_fitted` shape the clusters.
  - name: page_clusters
    description: >
      One row per such page, with its K-Means cluster after `page_encoder` and PCA, its `distance` from that
      centroid, and its first two principal components `x` and `y`.
  - name: clustered_pairs
    description: One row per English pair that competes for the clustered sample, with its cluster.
  - name: cluster_sizes
    description: One row per cluster, with the number of those pairs.
