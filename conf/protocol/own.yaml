# @package data
# For a user's own data class, whose keys no recipe may set.
