#pragma once
#include <stdarg.h>
#include <sys/types.h>

__BEGIN_DECLS
#define BUFSIZ 8192
#define EOF (-1)
#define FILENAME_MAX 4096
#define L_tmpnam 20
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2
typedef struct _IO_FILE { int __flags; } FILE;
typedef struct { long __offset; } fpos_t;
extern FILE *stderr, *stdin, *stdout;

FILE *fdopen(int, const char*), *fmemopen(void*, size_t, const char*), *fopen(const char*, const char*),
    *freopen(const char*, const char*, FILE*), *popen(const char*, const char*), *tmpfile(void);
int fclose(FILE*), feof(FILE*), ferror(FILE*), fflush(FILE*), fileno(FILE*), pclose(FILE*), remove(const char*),
    rename(const char*, const char*), setvbuf(FILE*, char*, int, size_t);
void clearerr(FILE*), perror(const char*), rewind(FILE*), setbuf(FILE*, char*), setlinebuf(FILE*);
int fgetpos(FILE*, fpos_t*), fseek(FILE*, long, int), fseeko(FILE*, off_t, int), fsetpos(FILE*, const fpos_t*);
long ftell(FILE*), ftello(FILE*);

size_t fread(void*, size_t, size_t, FILE*), fwrite(const void*, size_t, size_t, FILE*);
char *fgets(char*, int, FILE*), *tmpnam(char*);
ssize_t getline(char**, size_t*, FILE*);
int fgetc(FILE*), fputc(int, FILE*), fputs(const char*, FILE*), getc(FILE*), getchar(void), putc(int, FILE*), putchar(int),
    puts(const char*), ungetc(int, FILE*);

int asprintf(char**, const char*, ...), dprintf(int, const char*, ...), fprintf(FILE*, const char*, ...), printf(const char*, ...),
    snprintf(char*, size_t, const char*, ...), sprintf(char*, const char*, ...);
int vasprintf(char**, const char*, va_list), vfprintf(FILE*, const char*, va_list), vprintf(const char*, va_list),
    vsnprintf(char*, size_t, const char*, va_list), vsprintf(char*, const char*, va_list);
int fscanf(FILE*, const char*, ...), scanf(const char*, ...), sscanf(const char*, const char*, ...),
    vfscanf(FILE*, const char*, va_list), vscanf(const char*, va_list), vsscanf(const char*, const char*, va_list);
__END_DECLS
