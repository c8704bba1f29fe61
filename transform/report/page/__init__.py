"""The data of the HTML report, which the scripts in templates/report/ draw."""
