"""Wrong learners and wrong bounds, each named for its mistake. The theorems must catch them all."""
