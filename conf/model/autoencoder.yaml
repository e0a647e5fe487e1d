name: autoencoder
_target_: ood_runner.models.alignment.networks.Autoencoder
hidden: ${shared.hidden}
shared: false # one encoder for all domains
