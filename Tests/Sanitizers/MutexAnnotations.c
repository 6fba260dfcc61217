// Shows ThreadSanitizer the contended path of Swift's Mutex.
//
// An uncontended lock is an atomic operation in our own code, which it sees. A contended one changes hands in the
// prebuilt libswiftSynchronization and in the kernel, where it sees nothing, so it takes guarded accesses for races.
// scripts/sanitize has the linker send those calls through here.
#include <sanitizer/tsan_interface.h>
#include <stdint.h>

#define LOCK_SLOW "$s15Synchronization12_MutexHandleV9_lockSlowyys6UInt32VF"
#define UNLOCK_SLOW "$s15Synchronization12_MutexHandleV11_unlockSlowyyF"
#define METHOD __attribute__((swiftcall))
#define SELF __attribute__((swift_context))

METHOD void real_lock(uint32_t thread, void *SELF mutex) __asm__("__real_" LOCK_SLOW);
METHOD void real_unlock(void *SELF mutex) __asm__("__real_" UNLOCK_SLOW);
METHOD void annotated_lock(uint32_t thread, void *SELF mutex) __asm__("__wrap_" LOCK_SLOW);
METHOD void annotated_unlock(void *SELF mutex) __asm__("__wrap_" UNLOCK_SLOW);

METHOD void annotated_lock(uint32_t thread, void *SELF mutex) {
    real_lock(thread, mutex);
    __tsan_acquire(mutex);
}

METHOD void annotated_unlock(void *SELF mutex) {
    __tsan_release(mutex);
    real_unlock(mutex);
}
