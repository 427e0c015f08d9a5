// The roots of Foundation, for when it is not installed. Its other classes get placeholders.
#pragma once

#define nil nullptr
#define YES true
#define NO false
#define NS_ASSUME_NONNULL_BEGIN
#define NS_ASSUME_NONNULL_END
#define NS_UNAVAILABLE
#define NS_DESIGNATED_INITIALIZER
#define IBAction void
#define IBOutlet

typedef bool BOOL;
typedef long NSInteger;
typedef unsigned long NSUInteger;
typedef double NSTimeInterval;

@interface NSObject
+ (instancetype)alloc;
+ (instancetype)new;
- (instancetype)init;
@end

@interface NSString : NSObject
@property(readonly) const char* UTF8String;
@end
