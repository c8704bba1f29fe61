"""Read all that a tree holds for one provider."""
