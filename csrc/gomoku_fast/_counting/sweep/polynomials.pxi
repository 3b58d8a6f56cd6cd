# Runs the program once, as it is written, on whole polynomials Q(u, w) over the integers.
#
# A coefficient is a sum of signed digits, each worth 2 ** DIGIT_BITS times the one before. The
# digits of one worth form a plane, so an operation needs no carries. Each polynomial has a bound
# on its digits. When that gets too high it carries, and takes another plane if it must.
#
# Beside its digits, each has its residues at a point (u, w) and at (w, u), which check the result.

cdef enum:
    LARGEST_DIGIT = 15000  # the sum of two, a carry and half a digit's worth still fit 16 bits
    BATCH = 1 << 10  # operations
    UNIT = 32  # bytes, of which a block has a whole number
    SIZE_CLASSES = 8 * 64
    UNUSED = 0x7FFFFFFF  # as the slot of a block
    FETCHED = 1024  # digits of a plane that are on their way to the cache


cdef struct Polynomial:
    int16_t* digits
    uint32_t residues[2]
    uint32_t stride  # from one plane to the next
    int degree
    int planes
    int bound


cdef struct Block:  # stands in front of its digits
    Block* next_free
    uint32_t slot
    uint32_t size_class


cdef struct Slab:
    char* start
    size_t used
    size_t size


cdef inline size_t class_size(size_t size_class) noexcept nogil:
    """The bytes of a block. There are eight sizes from one power of two to the next."""
    return UNIT * (size_class if size_class < 8 else (8 + size_class % 8) << size_class // 8 - 1)


cdef inline uint32_t class_for(size_t size) noexcept nogil:
    """The smallest class with so many bytes."""
    cdef size_t units = (size - 1) // UNIT
    cdef int shift = highest_bit(units | 8) - 3
    return <uint32_t>(8 * shift + (units >> shift) + 1)


@cython.final
@cython.internal
cdef class Heap:
    """The slots and their digits. As degrees rise, freed blocks go idle and are squeezed out."""

    cdef Control control
    cdef Buffer slot_memory
    cdef Polynomial* slots
    cdef Arena memory
    cdef Slab slabs[SIZE_CLASSES]
    cdef size_t slab_count
    cdef size_t current  # the slab that is being filled; later ones are empty
    cdef size_t margin  # bytes on both sides of a slab, which the loops may read
    cdef size_t size  # of all slabs
    cdef size_t idle  # bytes in freed blocks
    cdef Block* freed[SIZE_CLASSES]

    def __cinit__(self, Control control not None, size_t margin):
        self.control, self.memory, self.margin = control, Arena(control), margin
        self.slot_memory = Buffer(control, 0)
        self.add_slab(0)

    cdef void reserve_slots(self, size_t count):
        """Have at least so many."""
        if count * sizeof(Polynomial) > self.slot_memory.size:
            larger = Buffer(self.control, (count + count // 2) * sizeof(Polynomial))
            self.slots = <Polynomial*>memcpy(larger.data, self.slot_memory.data,
                                             self.slot_memory.size)
            self.slot_memory = larger

    cdef inline size_t spare(self) noexcept nogil:
        """The bytes that the budget has left."""
        return max(0, self.control.memory_limit - self.control.memory_used)

    cdef void add_slab(self, size_t least):
        """Grow by an eighth, or by less if the budget is nearly used up."""
        cdef size_t size = least + min(self.size // 8, self.spare() // 2) + 16 * SMALLEST_BLOCK
        if self.slab_count == SIZE_CLASSES:
            raise MemoryBudgetExceeded(limit_met("memory"))
        cdef char* start = <char*>self.memory.array(size + 2 * self.margin, 1) + self.margin
        self.slabs[self.slab_count] = Slab(start, 0, size)
        self.slab_count, self.size = self.slab_count + 1, self.size + size

    cdef inline int16_t* allocate(self, size_t digits, uint32_t slot) except NULL nogil:
        """Room for so many digits of a slot. It may move those of all others."""
        cdef uint32_t size_class = class_for(sizeof(Block) + 2 * digits)
        cdef Block* block = self.freed[size_class]
        if block != NULL:
            self.freed[size_class] = block.next_free
            prefetch(block.next_free)
            self.idle -= class_size(size_class)
        else:
            block = self.cut(class_size(size_class))
            block.size_class = size_class
        block.slot = slot
        return <int16_t*>(block + 1)

    cdef inline void release(self, int16_t* digits) noexcept nogil:
        """Free a block."""
        cdef Block* block = <Block*>digits - 1
        block.slot, block.next_free = UNUSED, self.freed[block.size_class]
        self.freed[block.size_class] = block
        self.idle += class_size(block.size_class)

    cdef Block* cut(self, size_t size) except NULL nogil:
        """A new block behind all others."""
        while self.slabs[self.current].used + size > self.slabs[self.current].size:
            if self.current + 1 < self.slab_count:
                self.current += 1
            elif self.idle > self.size // (6 if self.spare() > self.size // 4 else 16):
                self.squeeze()
            else:
                with gil:
                    self.add_slab(size)
        cdef Slab* slab = self.slabs + self.current
        slab.used += size
        return <Block*>(slab.start + slab.used - size)

    cdef int squeeze(self) except -1 nogil:
        """Move the blocks that are in use to the front."""
        cdef Block* block
        cdef size_t index, size
        memset(self.freed, 0, sizeof(self.freed))
        self.current = self.idle = 0
        for index in range(self.slab_count):
            poll(self.control)
            place, end = self.slabs[index].start, self.slabs[index].start + self.slabs[index].used
            self.slabs[index].used = 0
            while place < end:
                block = <Block*>place
                size = class_size(block.size_class)
                if block.slot != UNUSED:
                    block = <Block*>memmove(self.cut(size), block, size)
                    self.slots[block.slot].digits = <int16_t*>(block + 1)
                place += size
        return 0


cdef inline Triangle plane_of(const Polynomial* value, int plane) noexcept nogil:
    """The digits of one worth."""
    if plane >= value.planes:
        return Triangle(value.digits, -1)
    return Triangle(value.digits + <size_t>plane * value.stride, value.degree)


@cython.final
cdef class Expansion:
    """Works out Q for a problem of so many `cells`.

    `weights` has -u ** n and -w ** n modulo the prime, for each n from 0 to the longest line.
    """

    cdef Control control
    cdef Watch watch
    cdef Heap heap
    cdef Arena memory
    cdef uint32_t* weights  # each followed by its quotient
    cdef uint32_t prime
    cdef int16_t* zeros
    cdef int path

    def __cinit__(self, Control control not None, size_t cells, list weights not None,
                  uint32_t prime, str path):
        self.control, self.watch = control, new_watch(control, 64 * POLL_WORK)
        self.prime, self.path, self.memory = prime, VECTOR_PATHS.index(path), Arena(control)
        self.weights = <uint32_t*>self.memory.array(len(weights), 8)
        for index, weight in enumerate(weights):
            self.weights[2 * index], self.weights[2 * index + 1] = weight, (weight << 32) // prime
        self.zeros = <int16_t*>self.memory.array(cells + CHUNK, 2)
        self.heap = Heap(control, 64 * (len(weights) // 64 + 2) + sizeof(Block))
        self.heap.reserve_slots(1)
        self.heap.slots[0] = Polynomial(self.heap.allocate(CHUNK, 0), [1, 1], CHUNK, 0, 1, 1)
        self.heap.slots[0].digits[0] = 1

    def run(self, list stages not None, advance):
        """The rows of Q, and its residue at (u, w). It uses up each stage and reports its takes."""
        cdef Compiler compiler = Compiler(self.control, stages)
        cdef Operation* batch = <Operation*>self.memory.array(BATCH + 2 * AHEAD, sizeof(Operation))
        cdef size_t left, count
        while stages:
            takes, left = (<Stage>stages[len(stages) - 1]).takes, compiler.begin_stage()
            with nogil:
                while left:
                    count = min(left, <size_t>BATCH)
                    compiler.write(batch, count, LAST_READ)
                    if compiler.slots * sizeof(Polynomial) > self.heap.slot_memory.size:
                        with gil:
                            self.heap.reserve_slots(compiler.slots)
                    self.run_batch(batch, count)
                    left -= count
            compiler.end_stage()
            advance(takes)
        cdef Polynomial* result = self.heap.slots + (compiler.result() >> 1)
        cdef uint32_t swap = compiler.result() & SWAPPED
        return [row[::-1] if swap else row for row in rows_of(result)], result.residues[swap]

    cdef int run_batch(self, const Operation* batch, size_t count) except -1 nogil:
        """Some operations. The larger their operands, the fewer are fetched ahead."""
        cdef Polynomial* slots = self.heap.slots
        cdef size_t index, distance = 1 + min(FETCHED // slots[batch.rest // SLOT_WORDS].stride, 5U)
        for index in range(count):
            prefetch(slots + batch[index + AHEAD].rest // SLOT_WORDS)
            prefetch(slots + batch[index + AHEAD].taken // SLOT_WORDS)
            self.operate(batch + index, batch + index + distance)
        return 0

    cdef inline int operate(self, const Operation* operation,
                            const Operation* later) except -1 nogil:
        """One operation. Plane by plane, it starts fetching the operands of a `later` one."""
        cdef Polynomial* rest = self.heap.slots + operation.rest // SLOT_WORDS
        cdef Polynomial* taken = self.heap.slots + operation.taken // SLOT_WORDS
        cdef int plane, weight = operation.weight // WEIGHT_WORDS
        cdef Subtraction job
        job.forced, job.shift, job.zeros = weight >> 1, (weight >> 1) * (weight & 1), self.zeros
        job.is_swapped = operation.taken // HALF_WORDS & 1
        cdef int degree = max(rest.degree, taken.degree + job.forced)
        cdef int planes = max(rest.planes, taken.planes)
        cdef size_t terms = row_start(degree + 1), stride = (terms + CHUNK - 1) // CHUNK * CHUNK
        cdef uint32_t slot = operation.target // SLOT_WORDS
        cdef int16_t* digits = self.heap.allocate(stride * (planes - 1) + terms + CHUNK, slot)
        for plane in range(planes):
            job.target.digits, job.target.degree = digits + plane * stride, degree
            job.rest, job.taken = plane_of(rest, plane), plane_of(taken, plane)
            job.coming[0] = plane_of(self.heap.slots + later.rest // SLOT_WORDS, plane)
            job.coming[1] = plane_of(self.heap.slots + later.taken // SLOT_WORDS, plane)
            subtract(self.path, &job)
        if operation.taken & LAST_READ:
            self.heap.release(taken.digits)
        if operation.rest & LAST_READ:
            self.heap.release(rest.digits)
        first = residue_of(rest.residues[0], self.weights + 2 * weight,
                           taken.residues[job.is_swapped], self.prime)
        second = residue_of(rest.residues[1], self.weights + 2 * (weight ^ 1),
                            taken.residues[1 - job.is_swapped], self.prime)
        result = self.heap.slots + slot
        result.residues[0], result.residues[1] = first, second
        result.bound = rest.bound + taken.bound
        result.digits, result.stride, result.degree, result.planes = digits, stride, degree, planes
        if result.bound > LARGEST_DIGIT:
            self.lower_bound(slot)
        return poll(self.control) if interrupted(&self.watch, stride * planes) else 0

    cdef int lower_bound(self, uint32_t slot) except -1 nogil:
        """Carry, and if the last plane's digits are still too large, carry into a new plane."""
        cdef Polynomial* value = self.heap.slots + slot
        cdef int largest = carry(self.path, value.digits, value.stride, value.planes)
        cdef size_t size = <size_t>value.stride * value.planes
        if largest > LARGEST_DIGIT:
            wider = self.heap.allocate(size + value.stride, slot)
            memcpy(wider, value.digits, 2 * size)
            memset(wider + size, 0, 2 * <size_t>value.stride)
            self.heap.release(value.digits)
            value.digits, value.planes = wider, value.planes + 1
            largest = carry(self.path, value.digits, value.stride, value.planes)
        value.bound = max(largest, 1 << DIGIT_BITS - 1 if value.planes > 1 else 0)
        return 0


cdef list rows_of(const Polynomial* value):
    """The coefficients as Python's integers, in a list for each total degree."""
    cdef size_t place
    cdef int plane, degree
    cdef list numbers = [0] * <Py_ssize_t>row_start(value.degree + 1)
    for plane in reversed(range(value.planes)):
        digits = plane_of(value, plane).digits
        for place in range(<size_t>len(numbers)):
            numbers[place] = (numbers[place] << DIGIT_BITS) + digits[place]
    return [numbers[row_start(degree):row_start(degree + 1)] for degree in range(value.degree + 1)]
