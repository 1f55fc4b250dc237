"""Live motion from phones: the page's reports, the apps' messages, and who is driving."""
