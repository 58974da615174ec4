package io.rdmaconnect.transport.verbs.queue;

import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.linux.Errno;
import io.rdmaconnect.transport.linux.Memlock;
import io.rdmaconnect.transport.linux.Memory;
import io.rdmaconnect.transport.linux.Resources;
import io.rdmaconnect.transport.spi.Region;
import io.rdmaconnect.transport.verbs.ffi.Check;
import io.rdmaconnect.transport.verbs.ffi.Ibv;
import io.rdmaconnect.transport.verbs.ffi.Structs.Mr;
import java.lang.foreign.MemorySegment;

/** Off-heap memory that the device may use. The registration ends before the memory is freed. */
public record RegisteredMemory(MemorySegment memory, long address, int localKey, int remoteKey) {
  public static RegisteredMemory register(
      Resources owner, long protectionDomain, long bytes, int access, String purpose) {
    MemorySegment memory;
    try {
      // Unaligned, it would lock one page more.
      memory = owner.arena().allocate(Math.max(bytes, 1), Memlock.pageBytes());
    } catch (OutOfMemoryError e) {
      throw LinkException.passing(Memlock.explain(bytes, purpose));
    }
    long region = Ibv.REG_MR.call(protectionDomain, memory.address(), memory.byteSize(), access);
    if (region == 0) {
      int errno = Errno.last();
      throw errno == Errno.ENOMEM || errno == Errno.EPERM
          ? LinkException.passing(Memlock.explain(bytes, purpose))
          : Check.failure(errno, "register memory for " + purpose);
    }
    owner.onClose(() -> Check.freed(Ibv.DEREG_MR.call(region), "the memory for " + purpose));
    return new RegisteredMemory(
        memory, memory.address(), Memory.getInt(region + Mr.LKEY), Memory.getInt(region + Mr.RKEY));
  }

  public Region asRegion() {
    return new Region(memory, address, remoteKey);
  }
}
