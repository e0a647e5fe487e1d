"""The data classes that a stored config may name."""

DATA_SETS = (
    "ood_runner.data.activity.HHAR",
    "ood_runner.data.activity.UCIHAR",
    "ood_runner.data.adult.Adult",
    "ood_runner.data.amazon_reviews.AmazonReviews",
    "ood_runner.data.amazon_reviews.AmazonReviews400",
    "ood_runner.data.colored_mnist.ColoredMNIST",
    "ood_runner.data.criteo.Criteo",
    "ood_runner.data.digits.Digits",
    "ood_runner.data.half_digits.HalfDigits",
    "ood_runner.data.image_folder.ImageFolder",
    "ood_runner.data.known_ratios.GaussianMixtures",
    "ood_runner.data.known_ratios.TwoBumps",
    "ood_runner.data.photos.Photos",
    "ood_runner.data.rotated_digits.RotatedDigits",
    "ood_runner.data.table_samples.TableSamples",
    "ood_runner.data.user_table.UserTable",
)
