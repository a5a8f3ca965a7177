"""The page of `madoguchi inspect`. It declares no PAGE, so the app itself never opens a database that it is named."""
