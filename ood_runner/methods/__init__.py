"""One LightningModule per file, in a folder per problem."""
