// Qt's additions to the language, for when Qt is not installed.
#pragma once

#define signals public
#define slots
#define emit
#define Q_SIGNALS public
#define Q_SLOTS
#define Q_EMIT
#define Q_OBJECT
#define Q_GADGET
#define Q_INVOKABLE
#define Q_DECL_EXPORT
#define Q_DECL_IMPORT
#define Q_DECL_OVERRIDE override
#define Q_NULLPTR nullptr
#define Q_UNUSED(value) (void)(value);
#define Q_PROPERTY(...)
#define Q_INTERFACES(...)
#define Q_PLUGIN_METADATA(...)
#define Q_DECLARE_METATYPE(...)
#define Q_ENUM(...)
#define QT_BEGIN_NAMESPACE
#define QT_END_NAMESPACE
#define SIGNAL(signature) #signature
#define SLOT(signature) #signature
#define foreach(variable, container) for (variable : container)
#define forever for (;;)

typedef unsigned char uchar, quint8;
typedef unsigned int uint, quint32;
typedef int qint32;
typedef long long qint64;
typedef unsigned long long quint64;
typedef double qreal;
