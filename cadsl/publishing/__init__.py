"""Static pages: rulebooks and reports. Their templates, styles and scripts are in `site/`."""
