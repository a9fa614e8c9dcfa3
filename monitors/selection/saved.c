/* Checks a saved file's format and version before anything trusts it. */
#include "monitors/selection/saved.h"

#include "contracts/status.h"

#include <errno.h>
#include <string.h>

bool saved_at_end(FILE *file) {
    int byte;
    do byte = getc(file);
    while (byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n');
    return ungetc(byte, file) == EOF;
}

json_t *saved_read(FILE *file, const char *path) {
    json_error_t error;
    json_t *value = json_loadf(file, JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES, &error);
    if (!value && ferror(file))
        status_fail(TRI_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    else if (!value)
        status_fail(TRI_BAD_INPUT, "%s is damaged, or is not UTF-8 JSON: %s", path, error.text);
    return value;
}

static tri_status check_format(const char *path, struct saved_format format, json_t *first) {
    const char *name;
    int version;
    if (json_unpack(first, "{s:s, s:i}", "format", &name, "version", &version) ||
        strcmp(name, format.name) != 0)
        return status_fail(TRI_BAD_INPUT, "%s lacks \"format\": \"%s\" or its \"version\"", path,
                           format.name);
    if (version < 1 || version > format.version)
        return status_fail(TRI_BAD_INPUT, "%s has version %d, and this release reads up to %d",
                           path, version, format.version);
    return TRI_OK;
}

tri_status saved_open(const char *path, struct saved_format format, FILE **file, json_t **first) {
    *file = fopen(path, "rbe");
    if (!*file) return status_fail(TRI_BAD_INPUT, "cannot open %s: %s", path, strerror(errno));
    /* Steps over a byte-order mark, if an editor added one. */
    (void)!fscanf(*file, "\xef\xbb\xbf");
    *first = saved_read(*file, path);
    tri_status status = *first ? check_format(path, format, *first) : TRI_BAD_INPUT;
    if (status == TRI_OK) return TRI_OK;
    json_decref(*first);
    fclose(*file);
    return status;
}
