set(geometry_sources)
