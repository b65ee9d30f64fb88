"""The project file. This package is the only user of SQLAlchemy."""
