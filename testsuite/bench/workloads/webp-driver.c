/* Encodes PPM files as WebP, or decodes WebP files to RGB, onto standard output. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "imageio/imageio_util.h"
#include "imageio/pnmdec.h"
#include "webp/decode.h"
#include "webp/encode.h"

static int write_out(const uint8_t *data, size_t size, const WebPPicture *picture)
{
    (void)picture;
    return fwrite(data, 1, size, stdout) == size;
}

static int encode(const uint8_t *data, size_t size, const WebPConfig *config)
{
    WebPPicture picture;
    if (!WebPPictureInit(&picture))
        return 0;
    picture.use_argb = config->lossless;
    picture.writer = write_out;
    int ok = ReadPNM(data, size, &picture, 0, NULL) && WebPEncode(config, &picture);
    WebPPictureFree(&picture);
    return ok;
}

static int decode(const uint8_t *data, size_t size)
{
    int width, height;
    uint8_t *pixels = WebPDecodeRGB(data, size, &width, &height);
    int ok = pixels && write_out(pixels, (size_t)width * height * 3, NULL);
    WebPFree(pixels);
    return ok;
}

int main(int argc, char **argv)
{
    int decoding = argc > 2 && strcmp(argv[1], "decode") == 0;
    WebPConfig config;
    if (!decoding) {
        if (argc < 5 || !WebPConfigInit(&config)) {
            fputs("usage: webp {decode | {lossy | lossless} QUALITY METHOD} FILE...\n", stderr);
            return 2;
        }
        config.lossless = strcmp(argv[1], "lossless") == 0;
        config.quality = atoi(argv[2]);
        config.method = atoi(argv[3]);
    }
    for (int i = decoding ? 2 : 4; i < argc; i++) {
        const uint8_t *data;
        size_t size;
        if (!ImgIoUtilReadFile(argv[i], &data, &size) ||
            !(decoding ? decode(data, size) : encode(data, size, &config))) {
            fprintf(stderr, "webp: cannot convert %s\n", argv[i]);
            return 1;
        }
        WebPFree((void *)data);
    }
    return 0;
}
