"""`transform convert`: write one provider's files for others."""
