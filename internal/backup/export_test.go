package backup

var LibpqSettings = libpqSettings
