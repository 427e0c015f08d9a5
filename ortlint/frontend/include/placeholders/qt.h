// Qt's contiguous containers, strings and images.
#pragma once

#define ORTLINT_MUTATOR(head) ORTLINT_TEMPLATE(void, head, )

// Only the non-const accessors detach shared storage.
#define ORTLINT_SEQUENCE(name, Element)                                                                     \
  ORTLINT_MODELLED_CLASS(name)                                                                              \
  name();                                                                                                   \
  Element *begin(), *data(), *end(), &back(), &front();                                                     \
  const Element *begin() const, *cbegin() const, *cend() const, *constData() const, *data() const, *end() const, \
      &back() const, &front() const;                                                                        \
  template <class I> Element& operator[](I&&);                                                              \
  template <class I> const Element& operator[](I&&) const;                                                  \
  ORTLINT_METHOD(const Element& at)                                                                         \
  ORTLINT_METHOD(long count)                                                                                \
  long length() const, size() const;                                                                        \
  bool empty() const, isEmpty() const;                                                                      \
  void clear(), detach(), squeeze(), swap(name&);                                                           \
  ORTLINT_MUTATOR(void reserve) ORTLINT_MUTATOR(void resize) ORTLINT_MUTATOR(name& fill)                    \
  ORTLINT_MUTATOR(name& insert) ORTLINT_MUTATOR(name& prepend) ORTLINT_MUTATOR(name& remove)                \
  ORTLINT_MUTATOR(name& replace)

#define ORTLINT_LIST(name)                                                                        \
  ORTLINT_SEQUENCE(name, T)                                                                       \
  name(std::initializer_list<T>);                                                                 \
  T &first(), &last(), takeFirst(), takeLast();                                                   \
  const T &first() const, &last() const;                                                          \
  void append(const T&), append(T&&), push_back(const T&), push_back(T&&), pop_back(), pop_front(), removeFirst(), \
      removeLast();                                                                               \
  template <class L, std::enable_if_t<__is_same(L, name), int> = 0> void append(const L&);        \
  ORTLINT_UNKNOWN_OVERLOAD(void append) ORTLINT_UNKNOWN_OVERLOAD(void push_back)                  \
  ORTLINT_MUTATOR(T& emplace_back) ORTLINT_MUTATOR(T& emplaceBack) ORTLINT_MUTATOR(T* erase)      \
  ORTLINT_MUTATOR(void removeAt) ORTLINT_MUTATOR(T takeAt)                                        \
  template <class A> name& operator<<(A&&);                                                       \
  template <class A> name& operator+=(A&&);

template <class T> class QList : ORTLINT_BASE(QList) { public: ORTLINT_LIST(QList) };
template <class T> class QVector : ORTLINT_BASE(QVector) { public: ORTLINT_LIST(QVector) };
template <class T, long N = 256> class QVarLengthArray : ORTLINT_BASE(QVarLengthArray) { public: ORTLINT_LIST(QVarLengthArray) };

class QByteArray : ORTLINT_BASE(QByteArray) {
 public:
  ORTLINT_SEQUENCE(QByteArray, char)
  ORTLINT_MUTATOR(QByteArray& append) ORTLINT_MUTATOR(void push_back) ORTLINT_MUTATOR(QByteArray& setRawData)
  ORTLINT_MUTATOR(static QByteArray fromRawData) ORTLINT_MUTATOR(static QByteArray fromStdString)
  std::string toStdString() const;
};

class QString : ORTLINT_BASE(QString) {
 public:
  ORTLINT_MODELLED_CLASS(QString)
  ORTLINT_METHOD(QString arg)
  QByteArray toLatin1() const, toLocal8Bit() const, toUtf8() const;
  std::string toStdString() const;
  std::wstring toStdWString() const;
};

using QStringList = QList<QString>;
#define qPrintable(text) QString(text).toLocal8Bit().constData()
#define qUtf8Printable(text) QString(text).toUtf8().constData()

class QImage : ORTLINT_BASE(QImage) {
 public:
  ORTLINT_MODELLED_CLASS(QImage)
  unsigned char *bits(), *scanLine(int);
  const unsigned char *bits() const, *constBits() const, *constScanLine(int) const, *scanLine(int) const;
  int height() const, width() const;
  ORTLINT_METHOD(QImage convertToFormat) ORTLINT_METHOD(QImage convertedTo) ORTLINT_LIST_METHOD(QImage copy)
  ORTLINT_METHOD(QImage mirrored) ORTLINT_METHOD(QImage rgbSwapped) ORTLINT_LIST_METHOD(QImage scaled)
  ORTLINT_METHOD(QImage scaledToHeight) ORTLINT_METHOD(QImage scaledToWidth) ORTLINT_METHOD(QImage transformed)
  ORTLINT_MUTATOR(void convertTo) ORTLINT_MUTATOR(void detach) ORTLINT_MUTATOR(bool load)
  ORTLINT_MUTATOR(bool loadFromData) ORTLINT_MUTATOR(void swap)
};

#undef ORTLINT_LIST
#undef ORTLINT_MUTATOR
#undef ORTLINT_SEQUENCE
